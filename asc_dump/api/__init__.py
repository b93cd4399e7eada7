"""`asc_dump.read` and `asc_dump.compare`. Import them from `asc_dump` itself."""
