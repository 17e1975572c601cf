"""The address converter for slots, which pages and the API share."""

from django.urls import register_converter

from acquisition.knowledge.slots import Slot


class SlotConverter:
    regex = "(?:(?:base|harm|cost|action_cost)|(?:strength|success):[A-Za-z0-9_]+):[A-Za-z0-9_]+"

    def to_python(self, text: str) -> Slot:
        return Slot.parse(text)

    def to_url(self, slot: Slot | str) -> str:
        return str(slot)


register_converter(SlotConverter, "slot")
