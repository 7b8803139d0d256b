"""The web workbench: a JSON API over the library, and static pages that call it."""
