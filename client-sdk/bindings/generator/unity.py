"""Writes the .meta files, without which Unity ignores whatever a package from git holds."""

import uuid
from pathlib import Path

IMPORTERS = {".cs": "MonoImporter", ".asmdef": "AssemblyDefinitionImporter", ".json": "PackageManifestImporter",
             ".md": "TextScriptImporter"}


def meta_files(package: Path) -> dict[Path, str]:
    return {asset.with_name(asset.name + ".meta"): meta(asset, asset.relative_to(package))
            for asset in package.rglob("*") if is_asset(asset.relative_to(package))}


def is_asset(path: Path) -> bool:
    return path.suffix != ".meta" and not any(part.startswith(".") or part.endswith("~") for part in path.parts)


def meta(asset: Path, name: Path) -> str:
    guid = uuid.uuid5(uuid.NAMESPACE_URL, f"earshot:{name.as_posix()}").hex
    folder = "folderAsset: yes\n" * asset.is_dir()
    importer = IMPORTERS.get(asset.suffix, "DefaultImporter")
    return f"fileFormatVersion: 2\nguid: {guid}\n{folder}{importer}:\n  externalObjects: {{}}\n"
