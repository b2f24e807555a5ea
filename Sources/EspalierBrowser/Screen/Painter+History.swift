import Espalier

/// The trash and the logs.
extension Painter {
  func lines(of page: HistoryPage) -> [Line] {
    let height = scene.layout.size.lines
    var list = page.viewport.window.map { index in
      var line = line(for: page.items[index])
      line.isHighlighted = index == page.viewport.cursor
      return line
    }
    if list.isEmpty {
      list = [line((page.subject == .trash ? "The trash is empty." : "No step is listed.", .faint))]
    }
    let title = height < 3 ? [] : [line((title(of: page), .strong))]
    return Array((title + padded(list, to: page.viewport.height) + [status]).suffix(height))
  }

  func keys(of page: HistoryPage) -> Line {
    let place =
      "\(grouped(page.items.isEmpty ? 0 : page.viewport.cursor + 1)) of \(grouped(page.items.count))"
    let keys = page.subject == .trash ? "Enter restores, P purges" : "Enter shows, u undoes"
    return line((place + dot, .strong), (keys + ", Esc goes back", .faint))
  }

  private func title(of page: HistoryPage) -> String {
    let cut =
      page.items.count == HistoryPage.entryLimit
      ? " (its newest entries; `espalier log` has all)" : ""
    return switch page.subject {
    case .trash: "Trash"
    case .treeLog: "Log" + cut
    case .nodeLog(_, let name): "Log of \(name)" + cut
    }
  }

  private func line(for item: HistoryPage.Item) -> Line {
    let step = item.step
    let author = (step.author ?? "") + (step.sender.map { " (sent by \($0))" } ?? "")
    let origin = "  \(author) \(step.time)"
    switch item {
    case .removal(let removal):
      return line(
        (removal.name, .plain), (" (\(nodes(removal.nodeCount)))", .plain),
        (origin, .faint))
    case .entry(let entry):
      let remarks =
        (step.undoes.map { ", undoing \($0)" } ?? "") + (step.isUndone ? ", undone" : "")
      return line(
        ("\(step.number) ", .faint), (entry.description, .plain), (remarks, .accent),
        (origin, .faint))
    }
  }
}
