"""Bytes that the runtime saved twice. Records have no sequence number, so this is inference."""
