#error "this is for the 950"
