#error the calling layer is not built
