import EspalierSystem

/// Reads what Linux leaves this process: the machine's memory, and the limits of its cgroups, by which
/// containers and systemd bound it.
///
/// A file that is missing or can't be read sets no limit.
package struct LinuxMemoryLimits: Sendable {
  /// What one cgroup still allows, in bytes. Nil stands for no limit.
  private struct Room {
    var memory: Int?
    var swap: Int?
    var memoryAndSwap: Int?
  }

  private enum Version: CaseIterable {
    case one, two
  }

  private let root: String
  /// The process's own cgroups, and their ancestors.
  private let cgroups: [(folder: String, version: Version)]

  /// Finds the process's cgroups. `root` is the folder that holds `proc` and `sys`, without a last slash.
  package init(root: String = "") {
    self.root = root
    let memberships = Self.lines(of: root + "/proc/self/cgroup")
    let mounts = Self.lines(of: root + "/proc/self/mountinfo")
    cgroups = Version.allCases.flatMap { version in
      Self.folders(of: version, memberships: memberships, mounts: mounts).map {
        (root + $0, version)
      }
    }
  }

  /// The bytes that are free, or that the system would free by dropping its cache of files or by swapping.
  package func availableBytes() -> Int? {
    let machine = Self.table(in: root + "/proc/meminfo").mapValues { $0 << 10 }
    let rooms = cgroups.map { Self.room(in: $0.folder, version: $0.version) }
    let memory = (rooms.compactMap(\.memory) + [machine["MemAvailable:"]].compactMap { $0 }).min()
    let swap = rooms.compactMap(\.swap).reduce(machine["SwapFree:"] ?? 0, min)
    return memory.map { rooms.compactMap(\.memoryAndSwap).reduce($0 + swap, min) }
  }

  private static func room(in folder: String, version: Version) -> Room {
    func left(of limit: String, after usage: String, reclaiming cache: [String] = []) -> Int? {
      guard let limit = number(in: "\(folder)/memory.\(limit)") else { return nil }
      let usage = number(in: "\(folder)/memory.\(usage)") ?? 0
      let statistics = cache.isEmpty ? [:] : table(in: "\(folder)/memory.stat")
      let reclaimable = cache.compactMap { statistics[$0] }.reduce(0, +)
      return max(limit - max(usage - reclaimable, 0), 0)
    }
    // The totals `file` and `cache` would not do, since they include tmpfs, which can't be dropped.
    switch version {
    case .one:
      let cache = ["total_active_file", "total_inactive_file"]
      return Room(
        memory: left(of: "limit_in_bytes", after: "usage_in_bytes", reclaiming: cache),
        memoryAndSwap: left(
          of: "memsw.limit_in_bytes", after: "memsw.usage_in_bytes", reclaiming: cache))
    case .two:
      let cache = ["active_file", "inactive_file", "slab_reclaimable"]
      return Room(
        memory: left(of: "max", after: "current", reclaiming: cache),
        swap: left(of: "swap.max", after: "swap.current"))
    }
  }

  /// The folders from the top of a hierarchy's mount down to the process's cgroup.
  private static func folders(of version: Version, memberships: [String], mounts: [String])
    -> [String]
  {
    guard let own = memberships.lazy.compactMap({ path(inMembership: $0, of: version) }).first
    else { return [] }
    for line in mounts.reversed() {
      // A container's mount often starts at its own cgroup, and shows nothing above that.
      guard let mount = mount(in: line, of: version), own.starts(with: mount.top) else { continue }
      return (mount.top.count...own.count).map {
        ([mount.folder[...]] + own[mount.top.count..<$0]).joined(separator: "/")
      }
    }
    return []
  }

  /// Reads a line such as `4:memory:/a/b`, or for version 2 `0::/a/b`.
  private static func path(inMembership line: String, of version: Version) -> [Substring]? {
    let fields = line.split(separator: ":", maxSplits: 2, omittingEmptySubsequences: false)
    guard fields.count == 3 else { return nil }
    let matches =
      version == .one ? fields[1].split(separator: ",").contains("memory") : fields[1].isEmpty
    let path = fields[2].split(separator: "/")
    // A cgroup outside the process's namespace is shown with `..`, and has no folder.
    return matches && !path.contains("..") ? path : nil
  }

  /// Reads a line such as `40 36 0:36 /top /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory`.
  private static func mount(in line: String, of version: Version) -> (
    top: [Substring], folder: String
  )? {
    let fields = line.split(separator: " ")
    guard fields.count >= 10 else { return nil }
    let fileSystem = fields[fields.count - 3]
    let options = fields[fields.count - 1].split(separator: ",")
    let matches =
      version == .one
      ? fileSystem == "cgroup" && options.contains("memory") : fileSystem == "cgroup2"
    return matches ? (unescaped(fields[3]).split(separator: "/"), unescaped(fields[4])) : nil
  }

  /// Undoes the escapes of a mount's path, such as `\134` for the backslashes in systemd's names.
  private static func unescaped(_ path: Substring) -> String {
    let parts = path.split(separator: "\\", omittingEmptySubsequences: false)
    return parts.dropFirst().reduce(String(parts[0])) { text, part in
      guard let code = UInt8(part.prefix(3), radix: 8) else { return text + "\\" + part }
      return text + String(Unicode.Scalar(code)) + part.dropFirst(3)
    }
  }

  private static func number(in path: String) -> Int? {
    lines(of: path).first.flatMap { amount($0[...]) }
  }

  /// Reads a file whose lines have a name and a number.
  private static func table(in path: String) -> [String: Int] {
    var table: [String: Int] = [:]
    for line in lines(of: path) {
      let fields = line.split(separator: " ")
      if fields.count >= 2 { table[String(fields[0])] = amount(fields[1]) }
    }
    return table
  }

  /// Reads a number, or nil for no limit, which version 2 writes as `max`, and version 1 as a huge number.
  private static func amount(_ text: Substring) -> Int? {
    Int(text).flatMap { (0..<Int.max >> 11).contains($0) ? $0 : nil }
  }

  private static func lines(of path: String) -> [String] {
    guard let file = fopen(path, "re") else { return [] }
    defer { fclose(file) }
    var lines: [String] = []
    var line: UnsafeMutablePointer<CChar>?
    var capacity = 0
    defer { free(line) }
    while getline(&line, &capacity, file) > 0, let line {
      line[Int(strcspn(line, "\n"))] = 0
      lines.append(String(cString: line))
    }
    return lines
  }
}
