import Foundation

// Just enough of UIKit's shape for the guide's code to compile and run on Linux.

extension IndexPath {
  init(row: Int, section: Int) { self.init(indexes: [section, row]) }
  var row: Int { self[1] }
}

@MainActor final class UILabel {
  var text: String?
}

@MainActor final class UITableViewCell {
  let textLabel: UILabel? = UILabel()
  var indentationLevel = 0
}

/// Keeps its cells, and changes them only as it is told to.
@MainActor final class UITableView {
  enum RowAnimation { case automatic }

  weak var source: UITableViewController?
  var window: UILabel? = UILabel()
  private(set) var batchCount = 0
  private(set) var cells: [UITableViewCell] = []

  var indexPathsForVisibleRows: [IndexPath]? {
    cells.indices.map { IndexPath(row: $0, section: 0) }
  }

  func layoutIfNeeded() {}

  func dequeueReusableCell(withIdentifier: String, for path: IndexPath) -> UITableViewCell {
    UITableViewCell()
  }

  func performBatchUpdates(_ updates: () -> Void) {
    batchCount += 1
    updates()
  }

  func reloadData() {
    cells = (0..<(source?.tableView(self, numberOfRowsInSection: 0) ?? 0)).map {
      cell(IndexPath(row: $0, section: 0))
    }
  }

  func deleteRows(at paths: [IndexPath], with: RowAnimation) {
    for path in paths.reversed() { cells.remove(at: path.row) }
  }

  func insertRows(at paths: [IndexPath], with: RowAnimation) {
    for path in paths { cells.insert(cell(path), at: path.row) }
  }

  func reconfigureRows(at paths: [IndexPath]) {
    for path in paths { cells[path.row] = cell(path) }
  }

  private func cell(_ path: IndexPath) -> UITableViewCell {
    source?.tableView(self, cellForRowAt: path) ?? UITableViewCell()
  }
}

@MainActor class UITableViewController {
  let tableView = UITableView()

  func viewDidLoad() {
    tableView.source = self
    tableView.reloadData()
  }

  func tableView(_ table: UITableView, numberOfRowsInSection section: Int) -> Int { 0 }
  func tableView(_ table: UITableView, cellForRowAt path: IndexPath) -> UITableViewCell {
    UITableViewCell()
  }
  func tableView(_ table: UITableView, didSelectRowAt path: IndexPath) {}
}
