from django.apps import AppConfig


class IcmConfig(AppConfig):
    name = "icm"
    verbose_name = "ICM"
