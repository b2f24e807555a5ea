import Espalier

/// An edit that an ``OutlineModel`` has queued. It can be undone before it has been stored, so it can be
/// registered with an undo manager at once.
public class QueuedEdit: @unchecked Sendable {
  /// What undoes the edit. It is nil until the edit has been stored, and if it fails.
  let undo: Locked<TreeUndo?>

  init(undo: Locked<TreeUndo?>) {
    self.undo = undo
  }
}

/// A queued edit or action, whose result can be awaited.
///
/// ```swift
/// let id = try await model.edit { try $0.add("Medlar") }.value
/// ```
public final class QueuedResult<Value: Sendable>: QueuedEdit, @unchecked Sendable {
  private let task: Task<Value, any Error>

  init(_ task: Task<Value, any Error>, undo: Locked<TreeUndo?> = Locked(nil)) {
    self.task = task
    super.init(undo: undo)
  }

  /// What it has returned, once it is stored and the model's rows show it. A failure is thrown here, and also
  /// becomes the model's ``OutlineModel/error``.
  public var value: Value {
    get async throws { try await task.value }
  }
}
