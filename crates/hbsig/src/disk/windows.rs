//! Files and folders for their owner alone, by an access list that inherits nothing.
//!
//! The list is given as they are made. Set afterward, it would not close a handle that somebody had
//! opened meanwhile. The standard library has no such call.

#![allow(unsafe_code)]

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{HandleOrInvalid, OwnedHandle};
use std::path::Path;
use std::ptr::null_mut;

use windows_sys::Win32::Foundation::{GENERIC_WRITE, HANDLE};
use windows_sys::Win32::Security::{
    ACCESS_ALLOWED_ACE, ACL, ACL_REVISION, AddAccessAllowedAceEx, CONTAINER_INHERIT_ACE,
    GetTokenInformation, InitializeAcl, InitializeSecurityDescriptor, OBJECT_INHERIT_ACE,
    SE_DACL_PROTECTED, SECURITY_ATTRIBUTES, SECURITY_DESCRIPTOR, SECURITY_MAX_SID_SIZE,
    SetSecurityDescriptorControl, SetSecurityDescriptorDacl, TOKEN_USER, TokenUser,
};
use windows_sys::Win32::Storage::FileSystem::{
    CREATE_NEW, CreateDirectoryW, CreateFileW, FILE_ALL_ACCESS, FILE_FLAG_OPEN_REPARSE_POINT,
    FILE_SHARE_DELETE, FILE_SHARE_READ, FILE_SHARE_WRITE,
};

/// What `GetCurrentThreadEffectiveToken` gives, which the headers have inline.
const EFFECTIVE_TOKEN: HANDLE = -6isize as HANDLE;

/// A structure, and room for the identifier of a user after it.
#[derive(Default)]
#[repr(C)]
struct WithSid<T>(T, [u32; SECURITY_MAX_SID_SIZE as usize / 4]);

/// Makes a file to write, unless the name is taken, even by a broken link.
pub(crate) fn create_file(path: &Path) -> io::Result<File> {
    with_list(path, 0, |name, attributes| {
        let share = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
        let flags = FILE_FLAG_OPEN_REPARSE_POINT;
        // SAFETY: the name ends in zero, and the handle is either new or invalid.
        let handle = unsafe {
            let handle = CreateFileW(
                name.as_ptr(),
                GENERIC_WRITE,
                share,
                attributes,
                CREATE_NEW,
                flags,
                null_mut(),
            );
            HandleOrInvalid::from_raw_handle(handle)
        };
        OwnedHandle::try_from(handle).map(File::from).map_err(|_| io::Error::last_os_error())
    })
}

pub(super) fn create_folder(path: &Path) -> io::Result<()> {
    with_list(path, OBJECT_INHERIT_ACE | CONTAINER_INHERIT_ACE, |name, attributes| {
        // SAFETY: the name ends in zero.
        check(unsafe { CreateDirectoryW(name.as_ptr(), attributes) })
    })
}

/// Calls `create` with the name, and with attributes that admit this user alone. They name the user
/// and not "the owner", which under elevation is the group of administrators.
fn with_list<T>(
    path: &Path,
    inheritance: u32,
    create: impl FnOnce(&[u16], &SECURITY_ATTRIBUTES) -> io::Result<T>,
) -> io::Result<T> {
    // A canonical path may be of any length.
    let name = path.file_name().unwrap_or(OsStr::new("."));
    let whole = super::folder(path).canonicalize()?.join(name);
    let name = Vec::from_iter(whole.as_os_str().encode_wide().chain([0]));
    if name[..name.len() - 1].contains(&0) {
        return Err(io::ErrorKind::InvalidFilename.into());
    }

    let mut user = WithSid::<TOKEN_USER>::default();
    let mut list = WithSid::<(ACL, ACCESS_ALLOWED_ACE)>::default();
    let mut descriptor = SECURITY_DESCRIPTOR::default();
    let [user_bytes, list_bytes] = [size_of_val(&user), size_of_val(&list)].map(|len| len as u32);
    let (list, descriptor) = ((&raw mut list).cast::<ACL>(), (&raw mut descriptor).cast());
    // SAFETY: each buffer has the size that is given for it, and outlives `create`.
    unsafe {
        let buffer = (&raw mut user).cast();
        check(GetTokenInformation(EFFECTIVE_TOKEN, TokenUser, buffer, user_bytes, &mut 0))?;
        check(InitializeAcl(list, list_bytes, ACL_REVISION))?;
        let sid = user.0.User.Sid;
        check(AddAccessAllowedAceEx(list, ACL_REVISION, inheritance, FILE_ALL_ACCESS, sid))?;
        check(InitializeSecurityDescriptor(descriptor, 1))?;
        check(SetSecurityDescriptorDacl(descriptor, 1, list, 0))?;
        check(SetSecurityDescriptorControl(descriptor, SE_DACL_PROTECTED, SE_DACL_PROTECTED))?;
    }
    let attributes = SECURITY_ATTRIBUTES {
        nLength: size_of::<SECURITY_ATTRIBUTES>() as u32,
        lpSecurityDescriptor: descriptor,
        bInheritHandle: 0,
    };
    create(&name, &attributes)
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
