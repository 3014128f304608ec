#include "analysis/trace/tracer.h"
const Value *trace_host_call(Tracer *tracer, Expr *call, const List *arguments) { (void)tracer; (void)call; (void)arguments; return NULL; }
