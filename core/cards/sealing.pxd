cdef extern from *:
    """
    #include <structmember.h>

    /* Cython hides where an attribute lies, so each empty field of a blank object is tried. */
    static inline int make_member(PyObject *blank, PyObject *source, PyObject *name) {
        PyTypeObject *type = Py_TYPE(blank);
        for (Py_ssize_t at = sizeof(PyObject); at < type->tp_basicsize; at += sizeof(PyObject *)) {
            PyObject **field = (PyObject **) ((char *) blank + at), *read, *descriptor;
            PyMemberDef *member;
            if (*field != Py_None) continue;
            *field = Py_Ellipsis;
            read = PyObject_GetAttr(blank, source);
            *field = Py_None;
            if (!read) return -1;
            Py_DECREF(read);
            if (read != Py_Ellipsis) continue;
            if (!(member = PyMem_Calloc(1, sizeof *member))) return PyErr_NoMemory(), -1;
            Py_INCREF(name);  /* Like the member, it lasts as long as the class. */
            if (!(member->name = PyUnicode_AsUTF8(name))) return -1;
            member->type = T_OBJECT_EX, member->offset = at, member->flags = READONLY;
            if (!(descriptor = PyDescr_NewMember(type, member))) return -1;
            at = PyDict_SetItem(type->tp_dict, name, descriptor);
            Py_DECREF(descriptor);
            PyType_Modified(type);
            return (int) at;
        }
        PyErr_Format(PyExc_TypeError, "%U is not a field that holds an object", source);
        return -1;
    }
    """
    int make_member(object blank, str source, str name) except -1
