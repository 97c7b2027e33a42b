import os
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.utils.functional import SimpleLazyObject

from tournaments.project import environment, home
from tournaments.rules.limits import MAX_HISTORY_FILES, MAX_REQUEST_BYTES

PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries templates/ and fixtures/ inside the package; a checkout has them at its top.
ASSETS = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent

# The demo has its own folder and cookies, and ignores what points at the real installation.
DEMO = os.environ.get("FINALTABLE_DEMO") == "1"
FINALTABLE_HOME = home.data_folder(demo=DEMO)
SESSION_COOKIE_NAME = "finaltable_demo_session" if DEMO else "sessionid"
CSRF_COOKIE_NAME = "finaltable_demo_csrf" if DEMO else "csrftoken"

_database_url = "" if DEMO else os.environ.get("DATABASE_URL", "").strip()
DATABASES: dict[str, Any] = {
    "default": environment.postgresql_database(_database_url)
    if _database_url
    else environment.embedded_database(FINALTABLE_HOME)
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CACHES = {
    # In the database, so that a TV's code can be typed at any server process.
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "tournaments_cacheentry",
        "OPTIONS": {"MAX_ENTRIES": 5_000},
    },
    # In memory, so that a visitor's request takes no lock from the desks.
    "rate_limits": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 5_000},
    },
}

_given_key = "" if DEMO else os.environ.get("FINALTABLE_SECRET_KEY")
# Made when first needed, so that the calculators write nothing.
SECRET_KEY: Any = _given_key or SimpleLazyObject(lambda: home.secret_key(FINALTABLE_HOME))
# Servers on PostgreSQL share no folder, so wsgi.py gives them one key from the database.
SECRET_KEY_IN_DATABASE = bool(_database_url and not _given_key)
DEBUG = False

# Where the room reaches this server. `serve --lan` fills it in if it is not given.
ROOM_URL = "" if DEMO else environment.site_url()
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if ROOM_URL:
    ALLOWED_HOSTS.append(environment.host_of(ROOM_URL))
    CSRF_TRUSTED_ORIGINS = [ROOM_URL]

BEHIND_HTTPS = ROOM_URL.startswith("https://")
PROXY_ADDRESS = environment.proxy_address()
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = BEHIND_HTTPS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = BEHIND_HTTPS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if BEHIND_HTTPS else 0
SECURE_SSL_HOST = ROOM_URL.removeprefix("https://") if BEHIND_HTTPS else None
# Over plain HTTP a browser ignores this header and logs an error.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if BEHIND_HTTPS else None
CSRF_FAILURE_VIEW = "tournaments.web.core.middleware.errors.csrf_failure"

INSTALLED_APPS = [
    "tournaments",
    "icm",
    "tournaments.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "rest_framework",
    "rest_framework.authtoken",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "tournaments.web.core.middleware.guards.content_security_policy",
    "tournaments.web.core.middleware.guards.readable_text",
    "tournaments.web.room.poll_cache.answer_polls",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "tournaments.web.core.middleware.guards.size_limit",
    "tournaments.web.core.middleware.guards.HtmxCacheMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "tournaments.web.core.middleware.guards.mark_reads",
    "tournaments.web.core.middleware.guards.VenueMiddleware",
    "tournaments.web.core.middleware.idempotency.IdempotencyMiddleware",
    "tournaments.web.core.middleware.questions.QuestionMiddleware",
    "tournaments.web.core.middleware.guards.RefusalMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "tournaments.project.urls"
WSGI_APPLICATION = "tournaments.project.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.static", "tournaments.web.core.tags"],
            "libraries": {
                "backups": "tournaments.web.accounts.tags",
                "cash": "tournaments.web.cash.tags",
                "floor": "tournaments.web.floor.tags",
                "payouts": "tournaments.web.payouts.tags",
                "play": "tournaments.web.play.tags",
                "room": "tournaments.web.room.tags",
                "seasons": "tournaments.web.seasons.tags",
                "series": "tournaments.web.series.tags",
                "shown": "tournaments.web.core.shown_tags",
            },
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "tournaments.web.core.actions.duties_context",
                "tournaments.web.core.actions.flight_context",
            ],
        },
    }
]

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
# By name and address together: a whole venue can sit behind one address.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_CALLABLE = "tournaments.web.core.middleware.errors.locked_out"
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False
AXES_VERBOSE = False

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "events"
LOGOUT_REDIRECT_URL = "sign-in"

USE_I18N = False
USE_TZ = True
TIME_ZONE = "UTC"

DATA_UPLOAD_MAX_MEMORY_SIZE = MAX_REQUEST_BYTES
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5_000
DATA_UPLOAD_MAX_NUMBER_FILES = MAX_HISTORY_FILES

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"dated": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "dated"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # Refusals and a busy moment are part of the day; only faults reach the terminal.
        "django": {"handlers": [], "level": "ERROR"},
        "django.security": {"level": "CRITICAL"},
        "axes": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}

STATIC_URL = "/static/"
# Served straight from the installed packages, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "rest_framework.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["tournaments.web.core.api.defaults.HasDuty"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": [
        "tournaments.web.core.api.defaults.JSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_METADATA_CLASS": "tournaments.web.core.api.defaults.Metadata",
    "DEFAULT_PAGINATION_CLASS": "tournaments.web.core.api.defaults.Pages",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "tournaments.web.core.api.errors.handle",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Final Table API",
    "DESCRIPTION": (
        'Money is a decimal string in major units ("1162.20"). Malformed input gets 400 and a '
        "broken tournament rule 409, each with a code and a detail. A POST repeated with the same "
        "Idempotency-Key header returns the first answer and does nothing more."
    ),
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enums",
        "tournaments.web.core.api.schema.add_confirm",
        "tournaments.web.core.api.schema.group_files_with_their_lists",
    ],
    "ENUM_NAME_OVERRIDES": {
        "EventStatusEnum": "tournaments.models.Tournament.Status",
        "PaymentMethodEnum": "tournaments.models.Method",
        "PaidByEnum": "tournaments.models.purchases.METHOD_CHOICES",
        "DealMethodEnum": "icm.engine.chops.METHODS",
        "ReservationStatusEnum": "tournaments.models.Reservation.Status",
    },
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}
