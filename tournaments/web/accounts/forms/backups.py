from django import forms


class SecondFolderForm(forms.Form):
    folder = forms.CharField(
        label="Folder",
        max_length=1_000,
        help_text="On the computer that runs Final Table, such as E:\\ or /Volumes/STICK.",
        widget=forms.TextInput(attrs={"autocapitalize": "none", "spellcheck": "false"}),
    )
