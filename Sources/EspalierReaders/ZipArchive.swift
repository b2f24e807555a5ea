#if Readers && !canImport(Darwin)
  import CEspalierReaders
  import Espalier
  import EspalierFormats

  final class ZipArchive: Archive {
    private let zip: espalier_zip
    private let handle: OpaquePointer
    /// The file that is being read. There is one at a time.
    private var openFile: OpaquePointer?

    init(_ bytes: Bytes, zip: espalier_zip) throws {
      var error = zip_error_t()
      defer { zip.zip_error_fini(&error) }
      let source = zip.zip_source_buffer_create(bytes.baseAddress, UInt64(bytes.count), 0, &error)
      guard let source, let handle = zip.zip_open_from_source(source, ZIP_RDONLY, &error) else {
        zip.zip_source_free(source)
        throw Self.damaged(zip.zip_error_strerror(&error))
      }
      self.zip = zip
      self.handle = handle
    }

    deinit {
      closeFile()
      zip.zip_discard(handle)
    }

    func file(named name: String) throws -> (size: Int, fill: InputFile.Fill)? {
      var status = zip_stat_t()
      guard zip.zip_stat(handle, name, ZIP_FL_NOCASE, &status) == 0 else { return nil }
      closeFile()
      openFile = zip.zip_fopen_index(handle, status.index, 0)
      guard openFile != nil else { throw Self.damaged(zip.zip_strerror(handle)) }
      return (Int(clamping: status.size), fill)
    }

    private func fill(_ target: UnsafeMutablePointer<UInt8>, room: Int) throws -> Int {
      let count = zip.zip_fread(openFile, target, UInt64(room))
      guard count >= 0 else { throw Self.damaged(zip.zip_file_strerror(openFile)) }
      return Int(count)
    }

    private func closeFile() {
      if let openFile { _ = zip.zip_fclose(openFile) }
      openFile = nil
    }

    private static func damaged(_ cause: UnsafePointer<CChar>?) -> EspalierError {
      let detail = cause.map { " (\(String(cString: $0)))" } ?? ""
      return EspalierError(
        .invalidInput, "the workbook or zip archive is damaged or cut off\(detail); get it again")
    }
  }
#endif
