//! What a path stands for: a descriptor of this process, or a file that other paths may reach too.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::Path;

pub use file_id::FileId;
use hbsig::files::folder;

/// The most links that Linux follows in one path.
const MAX_LINKS: usize = 40;

/// Whether this is `-`, which stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether reading this path means reading descriptor 0.
pub fn is_standard_input(path: &Path) -> bool {
    is_standard(path) || descriptor(path) == Some(0)
}

/// The descriptor that a path such as `/dev/stdout` or `/dev/fd/3` names, perhaps through links.
///
/// Opening such a path again fails for a socket or another user's pipe, and for a file it loses
/// the position and the mode that the shell gave.
pub fn descriptor(path: &Path) -> Option<u32> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let number = path.file_name()?.to_str().and_then(|name| name.parse().ok());
        let lists_ours = |list: &str| {
            let real = |path: &Path| path.canonicalize().ok();
            real(Path::new(list)).is_some_and(|list| Some(list) == real(folder(&path)))
        };
        if number.is_some() && ["/dev/fd", "/proc/self/fd"].into_iter().any(lists_ours) {
            return number;
        }
        path = folder(&path).join(path.read_link().ok()?);
    }
    None
}

/// One of the three standard streams, as a file of its own that shares its position.
#[cfg(unix)]
pub fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}

#[cfg(windows)]
pub fn duplicate(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    Ok(stream.as_handle().try_clone_to_owned()?.into())
}

/// Which file a path reaches, through any links.
pub fn identity(path: &Path) -> io::Result<FileId> {
    file_id::get_file_id(path)
}

/// Which files these inputs are, as far as they exist.
pub fn identities<'a>(inputs: impl IntoIterator<Item = &'a Path>) -> BTreeSet<FileId> {
    let of = |path: &Path| match is_standard_input(path) {
        true => identity_of_open(&duplicate(io::stdin()).ok()?),
        false => identity(path).ok(),
    };
    inputs.into_iter().filter_map(of).collect()
}

/// Which ordinary file is open, where the system tells that.
pub fn identity_of_open(file: &File) -> Option<FileId> {
    let metadata = file.metadata().ok().filter(|metadata| metadata.is_file());
    #[cfg(unix)]
    return metadata.map(|metadata| {
        use std::os::unix::fs::MetadataExt;
        FileId::new_inode(metadata.dev(), metadata.ino())
    });
    #[cfg(not(unix))]
    metadata.and(None)
}
