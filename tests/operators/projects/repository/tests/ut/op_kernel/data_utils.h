void ReadNumber(const char* path, int* number);
