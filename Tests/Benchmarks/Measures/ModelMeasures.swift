import Espalier
import EspalierKit
import Foundation

/// The observable model against the outline under it, and against itself while an import writes.
enum ModelMeasures {
  private static let scrolledRows: Int = 10_000

  /// Takes every measure of the group.
  static func run(_ subject: Subject) async throws -> [Finding] {
    guard #available(macOS 14, *) else { return [] }
    return try await [scrolling(subject), actions(subject)]
  }

  /// Times reading 10,000 rows through the model, against reading them from the outline.
  @available(macOS 14, *)
  @MainActor private static func scrolling(_ subject: Subject) throws -> Finding {
    let tree = try subject.tree()
    let model = try OutlineModel(tree)
    let outline = try tree.outline()
    func range(_ turn: Int) -> Range<Int> {
      let start = scattered(turn, below: outline.count - scrolledRows)
      return start..<start + scrolledRows
    }
    func scroll(_ range: Range<Int>) throws {
      guard model.rows[range].allSatisfy({ !$0.name.isEmpty }) else {
        throw BenchmarkError("the model has a blank row")
      }
    }
    let times = try Timing.race(
      rounds: 5, Timing.Contender(repeats: 10) { try scroll(range($0)) },
      Timing.Contender(repeats: 10) { _ = try outline.rows(in: range($0)) })
    return Finding(
      "Scrolling the model through 10,000 rows / `rows(in:)`", times[0], atMost: 1.5,
      times: times[1])
  }

  /// Times how long a tick keeps the main actor busy, with the write lock held and free.
  @available(macOS 14, *)
  @MainActor private static func actions(_ subject: Subject) async throws -> Finding {
    let store = try Store(path: subject.storePath)
    let model = try OutlineModel(store.user(named: "modelled").tree())
    let ids = try subject.sample(50, where: "children = 0")
    // Returns the median time until the main actor is free again.
    func act() async throws -> Duration {
      var times: [Duration] = []
      for id in ids {
        let start = ContinuousClock.now
        model[isChecked: id].toggle()
        await Task.yield()
        times.append(start.duration(to: .now))
        try await Task.sleep(for: .milliseconds(5))
      }
      return times.median
    }
    var free: [Duration] = []
    var held: [Duration] = []
    for _ in 0..<5 {
      free.append(try await act())
      await model.settle()
      let (importer, release) = await holdInImport(subject.storePath)
      held.append(try await act())
      guard model.pendingActionCount == ids.count else {
        throw BenchmarkError("the import did not hold the lock")
      }
      release.signal()
      try await importer.value
      await model.settle()
    }
    if let error = model.error { throw error }
    try store.removeUser(named: "modelled")
    return Finding(
      "The main actor's time for an action, while an import holds the lock / otherwise",
      held.median, atMost: 1.1, times: free.median)
  }

  /// Starts an import, and returns once it has the write lock. Releasing it rolls it back.
  private static func holdInImport(_ path: String) async -> (
    Task<Void, any Error>, release: DispatchSemaphore
  ) {
    struct Released: Error {}
    let release = DispatchSemaphore(value: 0)
    let (begun, begin) = AsyncStream<Void>.makeStream()
    @Sendable func hold() throws {
      defer { begin.finish() }
      var builder = TreeSource.Builder()
      try builder.add("held", name: "Held")
      do {
        try Store(path: path).user(named: Subject.user).tree(named: "held").import(builder.build())
        { _ in
          begin.finish()
          release.wait()
          throw Released()
        }
      } catch is Released {}
    }
    let importer = Task {
      try await withCheckedThrowingContinuation { done in
        Thread { done.resume(with: Result(catching: hold)) }.start()
      }
    }
    for await _ in begun {}
    return (importer, release)
  }
}
