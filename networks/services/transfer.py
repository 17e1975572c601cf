"""Whole models into and out of projects."""

import json
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from acquisition.knowledge.file import write_knowledge
from acquisition.knowledge.suffixes import KNOWLEDGE_SUFFIX
from acquisition.services.loading import store_knowledge
from acquisition.services.reading import has_knowledge
from acquisition.services.texts import clean_text
from networks.diagnostic_model import Model
from networks.engine.storage import network_to_json
from networks.model_files import write_model
from networks.models import ImportedNetwork
from networks.services.corrections import merge_corrections
from networks.services.drafts import imported_network, required_draft, store_settings, stored_settings
from workspace.access import project_for
from workspace.changes import Batch, changing
from workspace.errors import InputError
from workspace.models import Change, Project, Role, User
from workspace.projects import create_project

_NOT_AN_ENGINEER = "The file's corrections and guide settings were left out, because only an engineer may change them."


@dataclass(frozen=True)
class Imported:
    change: Change | None  # None when the project already had it all
    warnings: list[str]


@transaction.atomic
def create_project_from(
    actor: User,
    model: Model,
    *,
    name: str = "",
    purpose: str = "",
    filename: str = "",
    settings: dict[str, Any] | None = None,
) -> Project:
    """`settings` are those of its first guide, in place of a knowledge file's own."""
    name = clean_text(name or model.network.name or filename, "name")
    project = create_project(actor, name, purpose or (model.knowledge.purpose if model.knowledge else ""))
    with changing(actor, project, Role.ENGINEER, f"Imported {filename or name}", undoable=False) as batch:
        _store(batch, actor, model, filename or name)
        if purpose:
            batch.update(batch.project, purpose=purpose)
        if settings is not None:
            store_settings(batch, settings)
    return project


def import_model(actor: User, project: Project, model: Model, filename: str) -> Imported:
    """Merge knowledge in, or replace the imported network, as one change that can be undone."""
    as_engineer = project_for(actor, project.pk, Role.EXPERT).for_engineer
    knowledge, warnings = model.knowledge, list(model.warnings)
    if knowledge and not as_engineer and (knowledge.corrections or knowledge.guide):
        warnings.append(_NOT_AN_ENGINEER)
    brings_engineering = not knowledge or (as_engineer and bool(knowledge.corrections or knowledge.guide))
    role = Role.ENGINEER if brings_engineering else Role.EXPERT
    with changing(actor, project, role, f"Imported {filename}") as batch:
        _store(batch, actor, model, filename, engineering=brings_engineering)
    return Imported(batch.change, warnings)


def export_file(project: Project, suffix: str) -> tuple[bytes, list[str]]:
    """The draft as a file, and what that format cannot hold. A knowledge file holds everything."""
    model = required_draft(project).model
    if suffix == KNOWLEDGE_SUFFIX and model.knowledge:
        return write_knowledge(model.knowledge.model_copy(update={"guide": stored_settings(project) or None})), []
    return write_model(model, suffix)


def _store(batch: Batch, actor: User, model: Model, filename: str, *, engineering: bool = True) -> None:
    if model.knowledge is None:
        _store_network(batch, model, filename)
        return
    if imported_network(batch.project):
        raise InputError("This project is an imported network, so knowledge cannot be merged in. Start a new project.")
    store_knowledge(batch, actor, model.knowledge)
    if engineering:
        merge_corrections(batch, actor, model)
    if engineering and model.knowledge.guide and model.knowledge.guide != stored_settings(batch.project):
        store_settings(batch, model.knowledge.guide)


def _store_network(batch: Batch, model: Model, filename: str) -> None:
    """The project's corrections stay, and are applied to the new network."""
    if has_knowledge(batch.project):
        raise InputError("This project's network is made from its causes and table. Start a new project for a network.")
    data = json.dumps(network_to_json(model.network), separators=(",", ":"))
    if present := imported_network(batch.project):
        if present.data == data:
            return
        batch.archive(present)
    warnings = [warning.replace("\0", "") for warning in model.warnings]
    batch.create(ImportedNetwork(filename=filename[:255], data=data, warnings=warnings))
