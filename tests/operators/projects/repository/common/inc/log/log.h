#error "the vendor's header of this name comes first"
