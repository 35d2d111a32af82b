#include "base/wide.h"
