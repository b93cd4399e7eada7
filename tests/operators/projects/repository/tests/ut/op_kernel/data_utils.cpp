#include "data_utils.h"

#include <fstream>

void ReadNumber(const char* path, int* number) { std::ifstream(path) >> *number; }
