/* The printer's entry points for host code. */
#include "backend/print.h"
#include "backend/printer.h"
#include "support/arena.h"

struct HostPrinter {
    Printer printer;
};

HostPrinter *new_host_printer(Text *output)
{
    HostPrinter *host = NEW(HostPrinter);
    host->printer = (Printer){.types = output, .tables = output, .functions = output};
    forget_host_names(host);
    return host;
}

void mark_host_lines(HostPrinter *printer)
{
    printer->printer.with_line_markers = true;
}

const char *print_host_function(HostPrinter *printer, const Function *function)
{
    return define_entry(&printer->printer, function);
}

const char *host_expression(HostPrinter *printer, const Expr *expr)
{
    /* The caller may put it beside any operator. */
    return bound(phrase(&printer->printer, expr), BINDS_PREFIX);
}

const char *host_declaration(HostPrinter *printer, const Type *type, const char *name)
{
    return declaration(&printer->printer, type, name ? name : "");
}

const char *host_name(HostPrinter *printer, const Variable *variable)
{
    const char *name = map_get(&printer->printer.frame->names, variable);
    return name ? name : declare_name(&printer->printer, variable);
}

void forget_host_names(HostPrinter *printer)
{
    Frame *frame = NEW(Frame);
    frame->text = NEW(Text);
    printer->printer.frame = frame;
}
