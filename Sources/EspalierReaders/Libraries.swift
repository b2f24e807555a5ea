#if Readers
  import CEspalierReaders
  import Espalier
  import EspalierFormats

  struct Libraries: SyntaxLibraries {
    func unpacking(gzip bytes: Bytes) throws -> InputFile.Fill {
      let zlib = try load(
        espalier_zlib(), "zlib", from: ["libz.so.1", "libz.dylib"], with: espalier_zlib_load)
      return try GzipStream(bytes, zlib: zlib).fill
    }

    func archive(zip bytes: Bytes) throws -> any Archive {
      let files = ["libzip.so.5", "libzip.so.4", "libzip.dylib"]
      return try ZipArchive(
        bytes, zip: load(espalier_zip(), "libzip", from: files, with: espalier_zip_load))
    }

    func parse(yaml text: Bytes, into document: Document, step: (Double) throws -> Void) throws {
      let files = ["libyaml-0.so.2", "libyaml.dylib"]
      var builder = YAMLBuilder(document: document)
      try builder.read(
        text, yaml: load(espalier_yaml(), "libyaml", from: files, with: espalier_yaml_load),
        step: step)
    }

    private func load<Functions>(
      _ empty: Functions, _ name: String, from files: [String],
      with fill: (UnsafeMutablePointer<Functions>?, UnsafePointer<CChar>?) -> Bool
    ) throws -> Functions {
      var functions = empty
      guard files.contains(where: { file in file.withCString { fill(&functions, $0) } }) else {
        throw EspalierError(.invalidInput, "reading it takes \(name), which is not installed")
      }
      return functions
    }
  }
#endif
