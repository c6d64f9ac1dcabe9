"""The names that the user gave to the map's regions."""

from collections.abc import Mapping

from sqlite_utils import Database

from topicloom.store.database import Store


def region_names(store: Store, fit_id: int | None) -> dict[int, str]:
    with store.read() as db:
        rows = db.execute("SELECT region, name FROM region_names WHERE fit_id = ?", [fit_id])
        return dict(rows.fetchall())


def name_regions(db: Database, fit_id: int | None, names: Mapping[int, str]) -> None:
    for region, name in names.items():
        db.execute("DELETE FROM region_names WHERE fit_id = ? AND region = ?", (fit_id, region))
        if name:
            db.execute("INSERT INTO region_names VALUES (NULL, ?, ?, ?)", (fit_id, region, name))


def rename_region(store: Store, fit_id: int | None, region: int, name: str) -> None:
    with store.write("Rename region") as db:
        name_regions(db, fit_id, {region: name})
