from django.dispatch import Signal

# Sent with the `pending` table. A higher app that knows it for something else answers with its own page's address.
table_held = Signal()
