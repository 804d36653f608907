#include "world/math-choice.h"

_Thread_local bool rp_system_math;
bool rp_has_portable_math;
