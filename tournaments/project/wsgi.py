import os

from django.conf import settings
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tournaments.project.settings")
application = get_wsgi_application()

if settings.SECRET_KEY_IN_DATABASE:
    from django.db import connection

    from tournaments.services.accounts import shared_secret_key

    settings.SECRET_KEY = shared_secret_key()
    # A server that forks must not hand one connection to all its workers.
    connection.close()
