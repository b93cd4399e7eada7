"""C's printf over the device's argument slots: one message at a time, which defines the result, or by columns."""
