"""Importing a table through a preview, and exporting one."""
