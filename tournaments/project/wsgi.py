import os

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db.backends.signals import connection_created

from tournaments.services.core.locks import mark_as_server

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tournaments.project.settings")
application = get_wsgi_application()
connection_created.connect(mark_as_server)

if settings.SECRET_KEY_IN_DATABASE:
    from django.db import connection

    from tournaments.services.accounts.staff_accounts import shared_secret_key

    settings.SECRET_KEY = shared_secret_key()
    # A server that forks must not hand one connection to all its workers.
    connection.close()
