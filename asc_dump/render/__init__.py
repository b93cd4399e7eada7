"""Records and facts as text, JSON, XML, files and terminal views. Nothing here prints."""
