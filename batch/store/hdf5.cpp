#include "batch/store/hdf5.hpp"

#include <hdf5.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <system_error>

namespace e2lab::hdf5 {
namespace {

[[noreturn]] void throw_last_error() {
  std::string cause;
  const auto keep_innermost = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &cause);
  // The library gives the system's error number in its text alone.
  constexpr std::string_view marker = "errno = ";
  if (const std::size_t at = cause.rfind(marker); at != std::string::npos)
    throw std::system_error(std::atoi(&cause[at + marker.size()]), std::generic_category());
  if (cause.starts_with("file is already open for write")) throw OpenElsewhere(cause);
  throw Error(cause);
}

template <class Result>
Result checked(Result result) {
  if (result < 0) throw_last_error();
  return result;
}

Handle type_handle(Type type) {
  if (type.kind == Type::real) return Handle(H5Tcopy(H5T_NATIVE_DOUBLE));
  if (type.kind == Type::natural) return Handle(H5Tcopy(H5T_NATIVE_UINT64));
  if (type.kind == Type::whole && type.bytes == 2) return Handle(H5Tcopy(H5T_NATIVE_INT16));
  if (type.kind == Type::whole)
    return Handle(H5Tcopy(type.bytes == 4 ? H5T_NATIVE_INT32 : H5T_NATIVE_INT64));
  Handle text(H5Tcopy(H5T_C_S1));
  checked(H5Tset_size(*text, type.bytes));
  checked(H5Tset_strpad(*text, H5T_STR_NULLPAD));
  checked(H5Tset_cset(*text, H5T_CSET_UTF8));
  return text;
}

Handle stretch_of(const Handle& dataset, hsize_t first, hsize_t count) {
  Handle space(H5Dget_space(*dataset));
  checked(H5Sselect_hyperslab(*space, H5S_SELECT_SET, &first, nullptr, &count, nullptr));
  return space;
}

Handle space_of(hsize_t count) { return Handle(H5Screate_simple(1, &count, nullptr)); }

Handle open_file(const std::string& path, File::Mode mode) {
  H5dont_atexit();  // after a failed write, the library's own clean-up crashes
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  // The 1.10 layout checksums its metadata. A file is replaced, never changed, so it needs no lock.
  // NOLINTNEXTLINE(bugprone-branch-clone): they differ from HDF5 1.12 on
  const H5F_libver_t newest = mode == File::Mode::read ? H5F_LIBVER_LATEST : H5F_LIBVER_V110;
  checked(H5Pset_libver_bounds(*access, H5F_LIBVER_V110, newest));
  checked(H5Pset_file_locking(*access, false, true));
  if (mode == File::Mode::create)
    return Handle(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, *access));
  return Handle(
      H5Fopen(path.c_str(), mode == File::Mode::read ? H5F_ACC_RDONLY : H5F_ACC_RDWR, *access));
}

std::vector<std::string> attribute_names(const Handle& object) {
  std::vector<std::string> names;
  const auto note = [](hid_t, const char* name, const H5A_info_t*, void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  checked(H5Aiterate2(*object, H5_INDEX_NAME, H5_ITER_INC, nullptr, note, &names));
  return names;
}

void copy_attribute(const std::string& name, const Handle& from, const Handle& to) {
  const Handle attribute(H5Aopen(*from, name.c_str(), H5P_DEFAULT));
  const Handle type(H5Aget_type(*attribute));
  const Handle space(H5Aget_space(*attribute));
  std::string bytes(H5Tget_size(*type) * checked(H5Sget_simple_extent_npoints(*space)), '\0');
  checked(H5Aread(*attribute, *type, bytes.data()));
  const Handle copy(H5Acreate2(*to, name.c_str(), *type, *space, H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(*copy, *type, bytes.data()));
  H5Dvlen_reclaim(*type, *space, H5P_DEFAULT, bytes.data());
}

}  // namespace

Handle::Handle(std::int64_t id) : id_(checked(id)) {}

Handle::~Handle() {
  if (id_ >= 0) H5Idec_ref(id_);
}

Dataset::Dataset(Handle handle) : handle_(std::move(handle)) {
  const Handle space(H5Dget_space(*handle_));
  if (H5Sget_simple_extent_ndims(*space) != 1) throw Error("a column is not one-dimensional");
  size_ = checked(H5Sget_simple_extent_npoints(*space));
  item_bytes_ = H5Tget_size(*Handle(H5Dget_type(*handle_)));
}

void Dataset::append(Type type, const void* items, std::size_t count) {
  if (count == 0) return;
  const hsize_t size = size_ + count;
  checked(H5Dset_extent(*handle_, &size));
  checked(H5Dwrite(*handle_, *type_handle(type), *space_of(count),
                   *stretch_of(handle_, size_, count), H5P_DEFAULT, items));
  size_ = size;
}

void Dataset::read(Type type, void* items, std::size_t first, std::size_t count) const {
  if (count == 0) return;
  checked(H5Dread(*handle_, *type_handle(type), *space_of(count),
                  *stretch_of(handle_, first, count), H5P_DEFAULT, items));
}

File::File(const std::string& path, Mode mode) : handle_(open_file(path, mode)) {}

bool File::has_attribute(const char* name) const { return checked(H5Aexists(*handle_, name)) > 0; }

std::int64_t File::attribute(const char* name) const {
  const Handle attribute(H5Aopen(*handle_, name, H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(*Handle(H5Aget_space(*attribute))) != 1)
    throw Error(std::string(name) + " is not one number");
  std::int64_t value = 0;
  checked(H5Aread(*attribute, H5T_NATIVE_INT64, &value));
  return value;
}

void File::set_attribute(const char* name, std::int64_t value) {
  if (has_attribute(name)) checked(H5Adelete(*handle_, name));
  const Handle scalar(H5Screate(H5S_SCALAR));
  const Handle attribute(
      H5Acreate2(*handle_, name, H5T_NATIVE_INT64, *scalar, H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(*attribute, H5T_NATIVE_INT64, &value));
}

void File::create(const std::string& path, Type type) {
  std::optional<Dataset> old;
  // This fails, and gives no mere 0, where the group is missing too.
  if (H5Lexists(*handle_, path.c_str(), H5P_DEFAULT) > 0) {
    old.emplace(open(path));
    checked(H5Ldelete(*handle_, path.c_str(), H5P_DEFAULT));
  }
  const Handle links(H5Pcreate(H5P_LINK_CREATE));
  checked(H5Pset_create_intermediate_group(*links, 1));
  const Handle layout(H5Pcreate(H5P_DATASET_CREATE));
  const hsize_t chunk = std::max<hsize_t>(32768 / type.bytes, 1);
  checked(H5Pset_chunk(*layout, 1, &chunk));
  // Boards and times hardly shrink, and would take most of the writer's time.
  if (type.kind == Type::text || (type.kind != Type::real && type.bytes > 2)) {
    if (type.kind != Type::text) checked(H5Pset_shuffle(*layout));
    checked(H5Pset_deflate(*layout, 1));
  }
  checked(H5Pset_fletcher32(*layout));
  const hsize_t empty = 0;
  const hsize_t unlimited = H5S_UNLIMITED;
  const Handle space(H5Screate_simple(1, &empty, &unlimited));
  const Handle fresh(
      H5Dcreate2(*handle_, path.c_str(), *type_handle(type), *space, *links, *layout, H5P_DEFAULT));
  if (old) {
    for (const std::string& name : attribute_names(old->handle_))
      copy_attribute(name, old->handle_, fresh);
  }
}

Dataset File::open(const std::string& path) const {
  return Dataset(Handle(H5Dopen2(*handle_, path.c_str(), H5P_DEFAULT)));
}

std::vector<std::string> File::names_in(const std::string& group) const {
  std::vector<std::string> names;
  const auto note = [](hid_t, const char* name, const H5L_info_t*, void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  checked(H5Literate_by_name(*handle_, group.c_str(), H5_INDEX_NAME, H5_ITER_INC, nullptr, note,
                             &names, H5P_DEFAULT));
  return names;
}

void File::flush() { checked(H5Fflush(*handle_, H5F_SCOPE_GLOBAL)); }

void File::close() { checked(H5Fclose(handle_.release())); }

}  // namespace e2lab::hdf5
