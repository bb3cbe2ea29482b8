"""The subfolder for each kind of file."""

KINDS = {
    "images": [".jpg", ".jpeg", ".png", ".gif"],
    "documents": [".pdf", ".txt", ".docx"],
    "music": [".mp3", ".flac"],
}
