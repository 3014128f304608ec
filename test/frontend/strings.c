// A string has exactly its bytes.
// RUN: %lower | FileCheck %s
void name(void)
{
    // CHECK: = "a\000\n\377b\000"
    char narrow[] = "a\0\n\xff" "b";
    // CHECK: = "=\330\000\336a\000\000\000"
    unsigned short wide[] = u"\U0001F600a";
    // CHECK: (decay<char *> "name\000")
    const char *own = __PRETTY_FUNCTION__;
    // CHECK: (decay<char *> "{\"\n#pragma gp x\000")
    const char *raw = R"({"
#pragma gp x)";
}
