// zlib, libzip, libyaml and libxlsxwriter, each loaded when it is first needed. Linking them, with the
// libraries that libzip links, would slow the start of every command.
#include <dlfcn.h>
#include <stdbool.h>
#include <zlib.h>

#define ESPALIER_ZLIB(X) X(inflateInit2_) X(inflate) X(inflateReset) X(inflateEnd)
#define ESPALIER_ZIP(X)                                                                   \
  X(zip_source_buffer_create) X(zip_source_free) X(zip_open_from_source) X(zip_discard)   \
  X(zip_stat) X(zip_fopen_index) X(zip_fread) X(zip_fclose) X(zip_strerror)               \
  X(zip_file_strerror) X(zip_error_strerror) X(zip_error_fini)
#define ESPALIER_YAML(X)                                                                  \
  X(yaml_parser_initialize) X(yaml_parser_set_input_string) X(yaml_parser_parse)          \
  X(yaml_event_delete) X(yaml_parser_delete)
#define ESPALIER_XLSX(X)                                                                  \
  X(workbook_new_opt) X(workbook_add_worksheet) X(workbook_add_format) X(workbook_close)  \
  X(lxw_workbook_free) X(format_set_num_format) X(format_set_bold) X(lxw_strerror)        \
  X(worksheet_write_string) X(worksheet_write_number) X(worksheet_set_column)             \
  X(worksheet_freeze_panes)

#define ESPALIER_MEMBER(name) __typeof__(name) *name;
#define ESPALIER_FIND(name) &&(functions->name = (__typeof__(name) *)dlsym(library, #name))

// A struct of a library's functions, with the types from its header, and a way to fill it.
#define ESPALIER_LIBRARY(type, list)                                      \
  typedef struct {                                                        \
    list(ESPALIER_MEMBER)                                                 \
  } type;                                                                 \
  static inline bool type##_load(type *functions, const char *file) {     \
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);                 \
    return library list(ESPALIER_FIND);                                   \
  }

ESPALIER_LIBRARY(espalier_zlib, ESPALIER_ZLIB)

// Apple's SDKs have zlib, but none of these.
#ifndef __APPLE__
#include <xlsxwriter.h>
#include <yaml.h>
#include <zip.h>
ESPALIER_LIBRARY(espalier_zip, ESPALIER_ZIP)
ESPALIER_LIBRARY(espalier_yaml, ESPALIER_YAML)
ESPALIER_LIBRARY(espalier_xlsx, ESPALIER_XLSX)

// Its options differ between versions, so only the one that the header belongs to will do.
static const char *const espalier_xlsx_file = "libxlsxwriter.so." LXW_SOVERSION;

// Starts a workbook that keeps only one row in memory.
static inline lxw_workbook *espalier_new_workbook(espalier_xlsx xlsx, const char *path,
                                                  const char *folder) {
  lxw_workbook_options options = {.constant_memory = LXW_TRUE, .tmpdir = (char *)folder};
  return xlsx.workbook_new_opt(path, &options);
}
#endif
