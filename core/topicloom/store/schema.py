"""The tables of a project file, and the migrations that bring an older file up to date."""

from pathlib import Path

from sqlite_utils import Database

from topicloom.errors import TopicloomError

APPLICATION_ID = int.from_bytes(b"TpLm")

# AUTOINCREMENT keeps a key from being reused, so that undo can always put its row back.
_VERSION_1 = """
CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    source TEXT NOT NULL,
    source_digest TEXT NOT NULL,
    columns TEXT NOT NULL,
    text_column TEXT NOT NULL,
    id_column TEXT,
    tag_column TEXT,
    date_column TEXT,
    visible INTEGER NOT NULL DEFAULT 0,
    created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE TABLE texts (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    import_id INTEGER NOT NULL REFERENCES imports,
    id TEXT NOT NULL,
    digest INTEGER NOT NULL,
    text TEXT NOT NULL,
    cells TEXT NOT NULL
);
CREATE INDEX texts_by_import ON texts (import_id);
CREATE INDEX texts_by_id ON texts (id);
CREATE VIEW visible_texts AS
    SELECT texts.*, text_column, tag_column, date_column
    FROM texts CROSS JOIN imports ON imports.id = import_id WHERE visible;
CREATE VIRTUAL TABLE search USING fts5 (
    text, content='', columnsize=0,
    tokenize="unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
);
CREATE TABLE answers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    a INTEGER NOT NULL REFERENCES texts,
    b INTEGER NOT NULL REFERENCES texts CHECK (a != b),
    annotator TEXT NOT NULL,
    same_votes INTEGER NOT NULL CHECK (same_votes >= 0),
    different_votes INTEGER NOT NULL CHECK (different_votes >= 0),
    time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
);
CREATE UNIQUE INDEX one_answer_each ON answers (min(a, b), max(a, b), annotator);
CREATE INDEX answers_by_a ON answers (a);
CREATE INDEX answers_by_b ON answers (b);
CREATE TRIGGER answered_texts_stay BEFORE UPDATE OF visible ON imports
WHEN NOT new.visible AND EXISTS (
    SELECT 1 FROM (SELECT a, b FROM answers UNION ALL SELECT a, b FROM checks
                   UNION ALL SELECT text, text FROM anchors)
    JOIN texts ON number IN (a, b) WHERE import_id = new.id
) BEGIN
    SELECT RAISE(ABORT, 'someone has answered pairs of these texts');
END;
CREATE TABLE stop_words (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    word TEXT NOT NULL UNIQUE,
    ignored INTEGER NOT NULL
);
CREATE TABLE fits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    model TEXT NOT NULL,
    settings TEXT NOT NULL,
    seed INTEGER NOT NULL,
    visible INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    fit_id INTEGER NOT NULL REFERENCES fits ON DELETE CASCADE,
    parent_id INTEGER REFERENCES runs ON DELETE SET NULL,
    last_import INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    revision TEXT NOT NULL,
    version TEXT NOT NULL,
    summary TEXT NOT NULL,
    ready INTEGER NOT NULL DEFAULT 0,
    kept INTEGER NOT NULL DEFAULT 0,
    created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE TABLE arrays (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    name TEXT NOT NULL,
    part INTEGER NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (run_id, name, part)
);
CREATE TABLE topic_names (topic INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE region_names (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    fit_id INTEGER NOT NULL REFERENCES fits ON DELETE CASCADE,
    region INTEGER NOT NULL,
    name TEXT NOT NULL,
    UNIQUE (fit_id, region)
);
CREATE TABLE anchors (
    text INTEGER PRIMARY KEY REFERENCES texts,
    topic INTEGER NOT NULL,
    moved INTEGER NOT NULL
);
CREATE TABLE checks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    a INTEGER NOT NULL REFERENCES texts,
    b INTEGER NOT NULL REFERENCES texts CHECK (a < b),
    annotator TEXT NOT NULL,
    same INTEGER,
    chance REAL NOT NULL,
    population INTEGER NOT NULL,
    time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    UNIQUE (a, b)
);
CREATE INDEX checks_by_b ON checks (b);
CREATE TABLE embeddings (
    encoder TEXT NOT NULL,
    last_import INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    digests BLOB NOT NULL,
    vectors BLOB NOT NULL
);
CREATE TABLE turns (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    dialogue TEXT NOT NULL,
    turn TEXT NOT NULL,
    speaker TEXT NOT NULL,
    text TEXT NOT NULL,
    time TEXT NOT NULL,
    class TEXT NOT NULL,
    article TEXT NOT NULL,
    cells TEXT NOT NULL
);
CREATE INDEX turns_by_import ON turns (import_id);
CREATE TABLE articles (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    title TEXT NOT NULL,
    digest INTEGER NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX articles_by_import ON articles (import_id);
CREATE TABLE classes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    examples TEXT NOT NULL DEFAULT '[]',
    suggested INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE class_spellings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    spelling TEXT NOT NULL,
    class_id INTEGER NOT NULL REFERENCES classes
);
CREATE TABLE labelled_classes (
    turn INTEGER PRIMARY KEY REFERENCES turns,
    class_id INTEGER REFERENCES classes
);
CREATE TABLE labelled_articles (turn INTEGER PRIMARY KEY REFERENCES turns, title TEXT NOT NULL);
CREATE TRIGGER labelled_turns_stay BEFORE UPDATE OF visible ON imports
WHEN NOT new.visible AND EXISTS (
    SELECT 1 FROM (SELECT turn AS number FROM labelled_classes
                   UNION ALL SELECT turn FROM labelled_articles)
    JOIN turns USING (number) WHERE import_id = new.id
) BEGIN
    SELECT RAISE(ABORT, 'someone has labelled these turns');
END;
CREATE TABLE preferences (key TEXT PRIMARY KEY, value TEXT NOT NULL);
"""

_VERSION_2 = """
ALTER TABLE answers ADD COLUMN seconds REAL;
ALTER TABLE fits ADD COLUMN name TEXT NOT NULL DEFAULT '';
ALTER TABLE fits ADD COLUMN chosen_after INTEGER;
ALTER TABLE fits ADD COLUMN chosen_turn INTEGER NOT NULL DEFAULT 0;
ALTER TABLE fits ADD COLUMN steering TEXT NOT NULL DEFAULT '{}';
ALTER TABLE fits ADD COLUMN part TEXT NOT NULL DEFAULT '';
CREATE TABLE codes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    topic INTEGER NOT NULL UNIQUE,
    name TEXT NOT NULL,
    definition TEXT NOT NULL,
    examples TEXT NOT NULL,
    removed INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE results (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE known_pairs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    a INTEGER NOT NULL REFERENCES texts,
    b INTEGER NOT NULL REFERENCES texts CHECK (a < b),
    same INTEGER NOT NULL,
    UNIQUE (a, b)
);
CREATE INDEX known_pairs_by_b ON known_pairs (b);
CREATE TABLE rounds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    categories TEXT NOT NULL,
    details TEXT NOT NULL
);
CREATE TABLE images (digest TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE items (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    round_id INTEGER NOT NULL REFERENCES rounds,
    key TEXT NOT NULL,
    text INTEGER REFERENCES texts,
    content TEXT NOT NULL,
    image TEXT REFERENCES images,
    known TEXT,
    details TEXT NOT NULL,
    UNIQUE (round_id, key)
);
CREATE INDEX items_by_text ON items (text);
CREATE TABLE judgments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    item INTEGER NOT NULL REFERENCES items,
    annotator TEXT NOT NULL,
    value TEXT,
    seconds REAL,
    time TEXT NOT NULL,
    UNIQUE (item, annotator)
);
CREATE TABLE left_out (id INTEGER PRIMARY KEY AUTOINCREMENT, annotator TEXT NOT NULL UNIQUE);
CREATE TABLE revisions (
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    is_new INTEGER NOT NULL,
    number INTEGER NOT NULL REFERENCES texts,
    digest INTEGER NOT NULL,
    text TEXT NOT NULL,
    cells TEXT NOT NULL,
    indexed TEXT,
    PRIMARY KEY (import_id, is_new, number)
);
CREATE INDEX revisions_by_number ON revisions (number);
CREATE TRIGGER revisions_follow AFTER UPDATE OF visible ON imports WHEN new.visible != old.visible
BEGIN
    INSERT INTO search (search, rowid, text) SELECT 'delete', number, indexed FROM revisions
        WHERE import_id = new.id AND is_new = old.visible AND indexed IS NOT NULL;
    INSERT INTO search (rowid, text) SELECT number, indexed FROM revisions
        WHERE import_id = new.id AND is_new = new.visible AND indexed IS NOT NULL;
    UPDATE texts SET digest = r.digest, text = r.text, cells = r.cells FROM revisions r
        WHERE r.import_id = new.id AND r.is_new = new.visible AND r.number = texts.number;
END;
CREATE TABLE tasks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    token TEXT NOT NULL UNIQUE,
    a INTEGER REFERENCES texts ON DELETE CASCADE,
    b INTEGER REFERENCES texts ON DELETE CASCADE,
    item INTEGER,
    shown TEXT NOT NULL
);
CREATE INDEX tasks_by_a ON tasks (a);
CREATE INDEX tasks_by_b ON tasks (b);
CREATE TRIGGER judged_texts_stay BEFORE UPDATE OF visible ON imports
WHEN NOT new.visible AND EXISTS (
    SELECT 1 FROM (SELECT a, b FROM known_pairs UNION ALL SELECT text, text FROM items)
    JOIN texts ON number IN (a, b) WHERE import_id = new.id
) BEGIN
    SELECT RAISE(ABORT, 'these texts are in a round');
END;
"""

_VERSION_3 = """
ALTER TABLE codes ADD COLUMN merged_into INTEGER;
CREATE TABLE deletions (
    number INTEGER NOT NULL REFERENCES texts ON DELETE CASCADE,
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    PRIMARY KEY (number, import_id)
) WITHOUT ROWID;
CREATE INDEX deletions_by_import ON deletions (import_id);
DROP VIEW visible_texts;
CREATE VIEW visible_texts AS
    SELECT texts.*, text_column, tag_column, date_column
    FROM texts CROSS JOIN imports ON imports.id = import_id WHERE visible AND NOT EXISTS (
        SELECT 1 FROM deletions d CROSS JOIN imports i ON i.id = d.import_id
        WHERE d.number = texts.number AND i.visible
    );
CREATE TRIGGER erased_texts_stay_deleted BEFORE UPDATE OF visible ON imports
WHEN NOT new.visible AND EXISTS (
    SELECT 1 FROM deletions d JOIN texts USING (number) WHERE d.import_id = new.id AND id = ''
) BEGIN
    SELECT RAISE(ABORT, 'these texts have been erased');
END;
"""

# Script n takes a file from version n to n + 1. Once released, a script never changes.
MIGRATIONS = [_VERSION_1, _VERSION_2, _VERSION_3]


def not_a_project(path: Path) -> TopicloomError:
    return TopicloomError(
        f"{path} is not a Topicloom project, so it was left as it is. Choose a .topicloom file, "
        "or import this file into a new project."
    )


def pending_migrations(db: Database, path: Path) -> list[str]:
    """What the file still needs. It only reads, and refuses a file that is not ours to change."""
    application, version, objects = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application != APPLICATION_ID and (application or version or objects):
        raise not_a_project(path)
    if version > len(MIGRATIONS):
        raise TopicloomError(
            f"{path} was saved by a newer Topicloom (format {version}; this one reads up to "
            f"{len(MIGRATIONS)}), so it was left as it is. Update Topicloom to open it."
        )
    return MIGRATIONS[version:]


def migrate(db: Database, path: Path) -> None:
    """Run inside one write transaction, so that a failure leaves the file as it was."""
    for script in pending_migrations(db, path):
        db.executescript(script)
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
