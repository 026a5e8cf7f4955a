package ingest

const locklessVFS = "win32-none"
