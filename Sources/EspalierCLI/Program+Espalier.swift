import EspalierCommandLine

extension Program {
  static let espalier: Program = Program(
    summary: "a hierarchy store that remembers what you opened",
    example: "espalier import animals.csv && espalier expand --all && espalier show",
    groups: [
      (
        "Outline",
        [
          .show, .count, .index, .expand, .collapse, .toggle, .reveal, .select, .deselect,
          .selected, .view, .config, .browse,
        ]
      ),
      (
        "Tree",
        [
          .initialize, .importSource, .export, .add, .rename, .setData, .move, .copy, .remove,
          .sort,
          .unload,
        ]
      ),
      ("History", [.log, .undo, .trash, .purge]),
      (
        "Queries",
        [
          .get, .children, .ancestors, .lineage, .descendants, .commonAncestor, .find, .sum, .diff,
          .stats,
        ]
      ),
      ("Sync", [.remote, .folder, .sync, .status, .changes, .apply, .conflicts, .share]),
      ("Care", [.optimize, .check, .backup, .restore, .tree, .user, .completions]),
    ])
}
