import CSQLite
import Espalier
import Foundation
import TestSupport

/// Sits under SQLite, counts what it does to files, and fails at one of those steps.
///
/// In a folder `synced` beside the files it keeps what a power cut would leave: each file as of its
/// last sync, and deleted files until their folder is synced, which SQLite does for a new journal.
enum FaultyDisk {
  enum Fault: String {
    case kill, full
  }

  nonisolated(unsafe) static var plan: (fault: Fault, step: Int)?
  nonisolated(unsafe) private(set) static var steps = 0

  nonisolated(unsafe) private static var system = sqlite3_vfs()
  nonisolated(unsafe) private static var files:
    [UnsafeMutablePointer<sqlite3_file>?: (path: String?, methods: sqlite3_io_methods)] = [:]
  nonisolated(unsafe) private static var newJournals: Set<String> = []
  nonisolated(unsafe) private static var deleted: Set<String> = []

  static func install() {
    guard let vfs = sqlite3_vfs_find(nil) else { fatalError("SQLite has no file system") }
    system = vfs.pointee
    FaultScenario.willWriteToFolder = {
      guard let fault = step() else { return }
      if fault == .kill { raise(SIGKILL) }
      throw EspalierError(.storage, "the disk is full")
    }
    vfs.pointee.xOpen = { vfs, name, file, flags, granted in
      let status = FaultyDisk.system.xOpen(vfs, name, file, flags, granted)
      if status == SQLITE_OK {
        FaultyDisk.wrap(file, path: name.map { String(cString: $0) }, flags: flags)
      }
      return status
    }
    vfs.pointee.xDelete = { vfs, name, syncsFolder in
      if FaultyDisk.step() == .kill { raise(SIGKILL) }
      if let name { FaultyDisk.deleted.insert(String(cString: name)) }
      if syncsFolder != 0 { FaultyDisk.syncFolder() }
      return FaultyDisk.system.xDelete(vfs, name, syncsFolder)
    }
  }

  private static func wrap(_ file: UnsafeMutablePointer<sqlite3_file>?, path: String?, flags: Int32)
  {
    guard let real = file?.pointee.pMethods.pointee else { return }
    files[file] = (path, real)
    if let path, flags & (SQLITE_OPEN_MAIN_JOURNAL | SQLITE_OPEN_WAL) != 0 {
      newJournals.insert(path)
    }
    let methods = UnsafeMutablePointer<sqlite3_io_methods>.allocate(capacity: 1)
    methods.initialize(to: real)
    methods.pointee.xWrite = { file, bytes, count, offset in
      guard let write = FaultyDisk.files[file]?.methods.xWrite else { return SQLITE_MISUSE }
      guard let fault = FaultyDisk.step() else { return write(file, bytes, count, offset) }
      // A write may stop at any sector, but not within one.
      _ = count > 512 ? write(file, bytes, 512, offset) : 0
      if fault == .kill { raise(SIGKILL) }
      return SQLITE_FULL
    }
    methods.pointee.xSync = { file, _ in
      if FaultyDisk.step() == .kill { raise(SIGKILL) }
      return FaultyDisk.files[file]?.path.map(FaultyDisk.sync) == false ? SQLITE_IOERR : SQLITE_OK
    }
    file?.pointee.pMethods = UnsafePointer(methods)
  }

  private static func step() -> Fault? {
    steps += 1
    return plan.flatMap { steps >= $0.step ? $0.fault : nil }
  }

  private static func sync(_ path: String) -> Bool {
    if newJournals.remove(path) != nil { syncFolder() }
    return (try? Data(contentsOf: URL(filePath: path)).write(to: syncedCopy(of: path))) != nil
  }

  private static func syncFolder() {
    for path in deleted { unlink(syncedCopy(of: path).path) }
    deleted = []
  }

  private static func syncedCopy(of path: String) -> URL {
    let file = URL(filePath: path)
    return file.deletingLastPathComponent().appending(path: "synced/" + file.lastPathComponent)
  }
}
