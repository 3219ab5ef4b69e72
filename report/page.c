#include "report/page.h"
#include "base/destination.h"
#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

enum { TILE_TEXT_SIZE = 128, MINUTE = 60, HOUR = 3600 };

static const char style[] =
    ":root{color-scheme:light dark;--page:#f4f5f2;--card:#fff;--ink:#1b211e;--soft:#66706a;"
    "--rule:#e2e5e0}\n"
    "@media(prefers-color-scheme:dark){:root{--page:#131715;--card:#1d2320;--ink:#e7ebe8;"
    "--soft:#9aa59e;--rule:#323a36}}\n"
    ".c0{--c:#17916a}.c1{--c:#3f7fd9}.c2{--c:#e08a1e}.c3{--c:#d4506b}"
    ".c4{--c:#9068d0}.c5{--c:#7f8a85}.c6{--c:#1fa9bf}.c7{--c:#a5772f}\n"
    "*{box-sizing:border-box}\n"
    "body{max-width:1180px;margin:0 auto;padding:28px 20px;background:var(--page);"
    "color:var(--ink);font:14px/1.45 system-ui,sans-serif;overflow-wrap:anywhere}\n"
    "h1{margin:0 0 16px;font-size:26px}h2{margin:28px 0 12px;font-size:19px}"
    "h3{margin:0;font-size:15px}\n"
    ".brand,footer,.note,.tile span,figcaption,th{color:var(--soft)}\n"
    ".brand{font-weight:600;letter-spacing:.06em}footer{margin-top:24px;font-size:12px}\n"
    ".note{margin:2px 0 10px;font-size:12.5px}\n"
    ".tiles,.cards{display:grid;gap:14px;margin-bottom:14px}\n"
    ".tiles{grid-template-columns:repeat(auto-fit,minmax(150px,1fr))}\n"
    ".cards{grid-template-columns:repeat(auto-fit,minmax(min(440px,100%),1fr))}\n"
    ".tile,.card{padding:14px 16px;background:var(--card);border:1px solid var(--rule);"
    "border-radius:10px;min-width:0}\n"
    ".tile b{display:block;font-size:23px}.tile span{font-size:12.5px}\n"
    ".wide{grid-column:1/-1;overflow-x:auto}\n"
    ".verdict{margin:0 0 14px;font-size:17px}.card .verdict{margin:10px 0 0;font-size:15px}\n"
    "svg{display:block;width:100%;height:auto}svg text{fill:var(--soft);font-size:12px}\n"
    /* A plot stretches with the page, while its text and lines keep their size. */
    ".plot{padding:8px 16px 44px 44px}.plot>svg{height:210px}.plot svg{overflow:visible}\n"
    ".wide .plot>svg{height:260px}.named{padding-bottom:112px}\n"
    ".grid{stroke:var(--rule)}.line{fill:none;stroke:var(--c);stroke-width:2;"
    "stroke-linejoin:round;vector-effect:non-scaling-stroke}\n"
    ".band{fill:var(--c);opacity:.2}.dot{fill:var(--c)}"
    ".range{stroke:var(--c);stroke-width:8;opacity:.25}\n"
    ".key{display:inline-block;margin-right:14px}.key::before{content:'';display:inline-block;"
    "width:10px;height:10px;"
    "margin-right:6px;border-radius:50%;background:var(--c)}\n"
    ".shares{display:flex;height:22px;margin:6px 0;border-radius:5px;overflow:hidden;"
    "background:var(--rule)}.shares i,.bar i{background:var(--c)}\n"
    ".bar{width:45%}.bar svg{height:14px;overflow:visible}"
    ".bar i{display:block;height:14px;border-radius:3px}\n"
    "table{width:100%;border-collapse:collapse;font-variant-numeric:tabular-nums}\n"
    "td,th{padding:5px 14px 5px 0;border-bottom:1px solid var(--rule);text-align:left}\n"
    "th{font-weight:500;overflow-wrap:normal;vertical-align:bottom}.figure{white-space:nowrap}"
    "tr:last-child td,tr:last-child th{border:0}\n"
    ".cross{width:auto}.cross td,.cross th{min-width:42px;padding:4px "
    "7px;text-align:center;white-space:nowrap}"
    ".cross th:first-child{min-width:7em;padding-left:0;text-align:left;white-space:normal;"
    "overflow-wrap:anywhere}\n"
    ".pictures{display:grid;gap:18px;grid-template-columns:repeat(auto-fit,minmax(250px,1fr))}\n"
    ".positions{grid-template-columns:repeat(auto-fill,minmax(250px,1fr))}\n"
    "figure{margin:0;max-width:360px}figcaption{margin-bottom:6px}\n"
    "svg .value{fill:#16201b;font-size:11.5px;text-anchor:middle}"
    "svg .square{font-size:13.5px;text-anchor:middle}"
    "svg .edge{fill:var(--ink);font-size:16px;text-anchor:end}\n"
    /* On a phone, each row of a wide table becomes a block, with a heading above each figure. */
    "@media(max-width:720px){body{padding:18px 12px}.tile,.card{padding:12px}\n"
    ".stacked tr{display:flex;flex-wrap:wrap;gap:4px 16px;padding:8px 0;"
    "border-top:1px solid var(--rule)}.stacked tr:first-child{display:none}\n"
    ".stacked td{width:auto;padding:0;border:0;white-space:normal}"
    ".stacked td:not([data-heading]){width:100%}.stacked td:first-child{font-weight:600}\n"
    ".stacked td[data-heading]::before{content:attr(data-heading);display:block;"
    "color:var(--soft);font-size:12px;font-weight:400}}\n";

void ff_page_text(FILE *page, const char *text) {
    for (const unsigned char *c = (const unsigned char *)text; c && *c; c++) {
        if (*c == '<' || *c == '>' || *c == '&' || *c == '"' || *c == '\'')
            fprintf(page, "&#%d;", *c);
        else
            fputc(iscntrl(*c) ? ' ' : *c, page);
    }
}

void ff_page_element(FILE *page, const char *tag, const char *text) {
    fprintf(page, "<%s>", tag);
    ff_page_text(page, text);
    fprintf(page, "</%s>", tag);
}

void ff_page_begin(FILE *page, const char *title) {
    fputs("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n" FF_PAGE_MARK "\n",
          page);
    fputs("<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" "
          "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n",
          page);
    ff_page_element(page, "title", title);
    fprintf(page, "\n<style>\n%s</style></head>\n<body><div class=\"brand\">flipforge</div>",
            style);
    ff_page_element(page, "h1", title);
    fputc('\n', page);
}

void ff_page_end(FILE *page) {
    fputs("<footer>Written by flipforge " FF_VERSION ".</footer></body></html>\n", page);
}

static void card(FILE *page, const char *classes, const char *title, const char *note) {
    fprintf(page, "<section class=\"%s\">", classes);
    ff_page_element(page, "h3", title);
    fputs("<p class=\"note\">", page);
    ff_page_text(page, note);
    fputs("</p>\n", page);
}

void ff_page_card(FILE *page, const char *title, const char *note) {
    card(page, "card", title, note);
}

void ff_page_wide_card(FILE *page, const char *title, const char *note) {
    card(page, "card wide", title, note);
}

void ff_page_card_end(FILE *page) {
    fputs("</section>\n", page);
}

void ff_page_verdict(FILE *page, const char *text) {
    fputs("<p class=\"verdict\">", page);
    ff_page_text(page, text);
    fputs("</p>\n", page);
}

void ff_sentence_add(ff_sentence *sentence, const char *format, ...) {
    const size_t length = strlen(sentence->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence->text + length, sizeof sentence->text - length, format, arguments);
    va_end(arguments);
    ff_drop_cut_characters(sentence->text);
}

void ff_page_key(FILE *page, int colour, const char *name) {
    fprintf(page, "<span class=\"key c%d\">", colour % FF_PAGE_COLOURS);
    ff_page_text(page, name);
    fputs("</span> ", page);
}

void ff_page_tile(FILE *page, const char *label, const char *format, ...) {
    char value[TILE_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    fputs("<div class=\"tile\">", page);
    ff_page_element(page, "b", value);
    ff_page_element(page, "span", label);
    fputs("</div>\n", page);
}

ff_figure ff_figure_of(const char *format, double value) {
    ff_figure figure = {"–"};
    if (isfinite(value)) snprintf(figure.text, sizeof figure.text, format, value);
    return figure;
}

ff_figure ff_figure_count(double value) {
    /* Each unit begins where three digits of the one below would round to 1000. */
    if (fabs(value) >= 999.5e6) return ff_figure_of("%.4gG", round(value / 1e7) / 100);
    if (fabs(value) >= 999.5e3) return ff_figure_of("%.3gM", value / 1e6);
    return fabs(value) >= 1e4 ? ff_figure_of("%.3gk", value / 1e3) : ff_figure_of("%.4g", value);
}

ff_figure ff_figure_duration(double seconds) {
    if (seconds >= 2 * HOUR) return ff_figure_of("%.1f h", seconds / HOUR);
    return seconds >= 2 * MINUTE ? ff_figure_of("%.1f min", seconds / MINUTE)
                                 : ff_figure_of("%.3g s", seconds);
}
