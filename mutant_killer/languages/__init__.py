"""Reading and editing code by its syntax tree. To add a language, see language.py."""
