// Its functions need the vector unit. With the header here, a program that calls one is told so.
#pragma once

#include "kernel_operator.h"
