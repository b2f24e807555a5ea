#if Readers && !canImport(Darwin)
  import CEspalierReaders
  import Espalier
  import EspalierFormats

  /// A sheet that libxlsxwriter writes.
  final class XLSXSheet: NewSheet {
    private typealias Format = UnsafeMutablePointer<lxw_format>

    /// The format that keeps a cell text when somebody edits it.
    private static let textFormat: String = "@"

    private let xlsx: espalier_xlsx
    /// The workbook, until it is closed.
    private var workbook: UnsafeMutablePointer<lxw_workbook>?
    private let sheet: UnsafeMutablePointer<lxw_worksheet>
    private var formats: [String: Format] = [:]
    private let headerFormat: Format?

    init(path: String, xlsx: espalier_xlsx) throws {
      let workbook = espalier_new_workbook(xlsx, path, TemporaryFile.folder)
      guard let workbook, let sheet = xlsx.workbook_add_worksheet(workbook, nil) else {
        xlsx.lxw_workbook_free(workbook)
        throw EspalierError(.storage, "cannot start a workbook in \(TemporaryFile.folder)")
      }
      self.xlsx = xlsx
      self.workbook = workbook
      self.sheet = sheet
      headerFormat = xlsx.workbook_add_format(workbook)
      if let headerFormat {
        xlsx.format_set_bold(headerFormat)
        xlsx.format_set_num_format(headerFormat, Self.textFormat)
      }
      xlsx.worksheet_freeze_panes(sheet, 1, 0)
    }

    deinit {
      xlsx.lxw_workbook_free(workbook)
    }

    func write(_ text: String, row: Int, column: Int) throws {
      let format = row == 0 ? headerFormat : format(Self.textFormat)
      try check(
        xlsx.worksheet_write_string(sheet, UInt32(row), UInt16(column), text, format))
    }

    func write(_ number: Double, decimals: Int?, row: Int, column: Int) throws {
      let format = decimals.flatMap {
        self.format($0 == 0 ? "0" : "0." + String(repeating: "0", count: $0))
      }
      try check(xlsx.worksheet_write_number(sheet, UInt32(row), UInt16(column), number, format))
    }

    func close(widths: [Int]) throws {
      for (column, width) in zip(UInt16(0)..., widths) {
        try check(xlsx.worksheet_set_column(sheet, column, column, Double(max(width + 2, 8)), nil))
      }
      let status = xlsx.workbook_close(workbook)
      workbook = nil
      try check(status)
    }

    private func format(_ pattern: String) -> Format? {
      if let known = formats[pattern] { return known }
      guard let format = xlsx.workbook_add_format(workbook) else { return nil }
      xlsx.format_set_num_format(format, pattern)
      formats[pattern] = format
      return format
    }

    private func check(_ status: lxw_error) throws {
      guard status != LXW_NO_ERROR else { return }
      let cause = xlsx.lxw_strerror(status).map { String(cString: $0) } ?? ""
      throw EspalierError(.storage, "cannot write the workbook: \(cause)")
    }
  }
#endif
