import pkgutil
from argparse import ArgumentParser
from importlib import import_module

from tests import manual_pictures
from tests.manual_pictures.studio import open_studio

modules = {module.name for module in pkgutil.iter_modules(manual_pictures.__path__)}
groups = sorted(modules - {"__main__", "studio"})
parser = ArgumentParser("python -m tests.manual_pictures", description=manual_pictures.__doc__)
parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"By default: {' '.join(groups)}")
chosen = parser.parse_args().groups or groups
if unknown := set(chosen) - set(groups):
    parser.error(f"there is no group {min(unknown)}; choose from {', '.join(groups)}")

with open_studio() as studio:
    for group in chosen:
        with studio.fresh_demo():
            import_module(f"tests.manual_pictures.{group}").take(studio)
