"""The routes under /api/v1. Each is a plain function, which FastAPI runs in a thread, so that none blocks another."""

from . import armies, changes, drawings, games, live, photos, questions, rules, session, tables

ROUTERS = [each.router for each in (session, rules, photos, tables, drawings, games, changes, questions, armies, live)]
