import EspalierFormats

extension SourceReader {
  /// A reader that also reads `.xlsx` workbooks, gzip files and YAML.
  ///
  /// It needs the package trait `Readers`, and libzip, zlib and libyaml, each only once it meets such
  /// a file. Where one is missing, it refuses that file and says so. Apple's platforms have only
  /// zlib, so there it adds gzip alone.
  public static func withLibraries() -> SourceReader {
    var reader = SourceReader()
    reader.libraries = builtLibraries
    return reader
  }
}

extension TreeWriter {
  /// A writer that also writes `.xlsx` workbooks.
  ///
  /// For those it needs the package trait `Readers`, libxlsxwriter and libzip, which Apple's platforms lack.
  public static func withLibraries(format: ExportFormat) -> TreeWriter {
    var writer = TreeWriter(format: format)
    writer.libraries = builtLibraries
    return writer
  }
}

private var builtLibraries: (any SyntaxLibraries)? {
  #if Readers
    Libraries()
  #else
    nil
  #endif
}
