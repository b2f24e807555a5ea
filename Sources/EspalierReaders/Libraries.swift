#if Readers
  import CEspalierReaders
  import Espalier
  import EspalierFormats

  struct Libraries: SyntaxLibraries {
    func unpacking(gzip bytes: Bytes) throws -> InputFile.Fill {
      let files = ["libz.so.1", "/usr/lib/libz.1.dylib"]
      let zlib = try load(espalier_zlib(), "zlib", from: files, with: espalier_zlib_load)
      return try GzipStream(bytes, zlib: zlib).fill
    }

    #if canImport(Darwin)
      func archive(zip bytes: Bytes) throws -> any Archive {
        throw EspalierError(
          .invalidInput,
          "reading a workbook or zip archive takes libzip, which Apple's platforms lack; save the sheet as CSV, or unpack the archive"
        )
      }

      func parse(yaml text: Bytes, into document: Document, step: (Double) throws -> Void) throws {
        throw EspalierError(
          .invalidInput,
          "reading YAML takes libyaml, which Apple's platforms lack; convert it to JSON")
      }

      func newSheet(at path: String) throws -> any NewSheet {
        throw EspalierError(
          .invalidInput,
          "writing a workbook takes libxlsxwriter, which Apple's platforms lack; write CSV")
      }
    #else
      func newSheet(at path: String) throws -> any NewSheet {
        let files = [String(cString: espalier_xlsx_file)]
        return try XLSXSheet(
          path: path,
          xlsx: load(espalier_xlsx(), "libxlsxwriter", from: files, with: espalier_xlsx_load))
      }

      func archive(zip bytes: Bytes) throws -> any Archive {
        let files = ["libzip.so.5", "libzip.so.4"]
        return try ZipArchive(
          bytes, zip: load(espalier_zip(), "libzip", from: files, with: espalier_zip_load))
      }

      func parse(yaml text: Bytes, into document: Document, step: (Double) throws -> Void) throws {
        let files = ["libyaml-0.so.2"]
        var builder = YAMLBuilder(document: document)
        try builder.read(
          text, yaml: load(espalier_yaml(), "libyaml", from: files, with: espalier_yaml_load),
          step: step)
      }
    #endif

    private func load<Functions>(
      _ empty: Functions, _ name: String, from files: [String],
      with fill: (UnsafeMutablePointer<Functions>?, UnsafePointer<CChar>?) -> Bool
    ) throws -> Functions {
      var functions = empty
      guard files.contains(where: { file in file.withCString { fill(&functions, $0) } }) else {
        throw EspalierError(.invalidInput, "that format takes \(name), which is not installed")
      }
      return functions
    }
  }
#endif
