#pragma once

constexpr int FROM_THE_REPOSITORY = 1;
