"""The console and its dialogs."""
